#include "rules/release.h"

const char *
ql_release_describe(uint16_t sdk, struct ql_text *text)
{
    return ql_text_add(text, "%d.%d", sdk / 100, sdk % 100);
}

bool
ql_suggest_upgrade(uint16_t sdk, ql_passes_at *passes, const void *context, struct ql_text *fix)
{
    uint16_t first = QL_SDK_NEWEST + 1;

    while (first - 1 > sdk && passes(context, (struct ql_moment){first - 1, false}) &&
           passes(context, (struct ql_moment){first - 1, true}))
        first--;
    if (first > QL_SDK_NEWEST)
        return false;
    ql_text_add(fix, "upgrade to SDK ");
    ql_release_describe(first, fix);
    ql_text_add(fix, " or later");
    return true;
}
