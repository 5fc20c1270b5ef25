#include "report/words.h"

const char *
ql_severity_word(enum qnnlint_severity severity)
{
    static const char *const words[] = {"note", "warning", "unknown", "error"};

    return words[severity];
}

const char *
ql_verdict_word(enum qnnlint_verdict verdict)
{
    static const char *const words[] = {"supported", "unknown", "unsupported", "malformed"};

    return words[verdict];
}
