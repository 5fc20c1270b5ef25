/* The HTP backend and the executor, linked into the program, where its tools can watch them. */
#ifndef TEST_BACKEND_LINKED_H
#define TEST_BACKEND_LINKED_H

#include <qnnlint/qnn_backend.h>

const struct qnn_functions *linked_backend(void);

#endif
