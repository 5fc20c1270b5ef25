#include <qnnlint/version.h>

const char *
qnnlint_version(void)
{
    return QNNLINT_VERSION;
}
