#ifndef QNNLINT_VERSION_H
#define QNNLINT_VERSION_H

#include <qnnlint/common.h>

/* Of the library that is running, as "MAJOR.MINOR.PATCH". */
QNNLINT_API const char *qnnlint_version(void);

#endif
