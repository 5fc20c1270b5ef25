/* One element of a tensor, between its stored form and the real number that it stands for. */
#ifndef QL_MODEL_ELEMENT_H
#define QL_MODEL_ELEMENT_H

#include "model/tensor.h"

/* The distance between neighbouring values of a fixed-point element; 1 for any other. */
double ql_element_step(const struct ql_tensor *tensor, size_t index);

double ql_element_load(const struct ql_tensor *tensor, const void *stored, size_t index);

/* As qnn-net-run does: fixed point rounds, integers are cut toward zero. Both saturate. */
void ql_element_store(const struct ql_tensor *tensor, void *stored, size_t index, double real);

#endif
