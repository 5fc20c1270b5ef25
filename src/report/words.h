/* The words and sentences that every format shares. */
#ifndef QL_REPORT_WORDS_H
#define QL_REPORT_WORDS_H

#include "model/result.h"

const char *ql_severity_word(enum qnnlint_severity severity);
const char *ql_verdict_word(enum qnnlint_verdict verdict);

#endif
