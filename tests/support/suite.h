#ifndef TEST_SUPPORT_SUITE_H
#define TEST_SUPPORT_SUITE_H

#include <check.h>

/* Each test program defines this; main.c runs what it adds. */
void add_tests(TCase *tests);

#endif
