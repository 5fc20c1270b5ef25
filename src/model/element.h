/*
 * One element of a tensor, between its stored form and the real number that it stands for. A
 * per-axis encoding must have a scale for each index of its axis, which callers check first.
 */
#ifndef QL_MODEL_ELEMENT_H
#define QL_MODEL_ELEMENT_H

#include "model/tensor.h"

/* Those of the datatype, unless the encoding's bit width is narrower. */
unsigned ql_element_bits(const struct ql_tensor *tensor);

/* The distance between neighbouring values of a fixed-point element; 1 for any other. */
double ql_element_step(const struct ql_tensor *tensor, size_t index);

double ql_element_load(const struct ql_tensor *tensor, const void *stored, size_t index);

/* As qnn-net-run does: fixed point rounds, integers are cut toward zero. Both saturate. */
void ql_element_store(const struct ql_tensor *tensor, void *stored, size_t index, double real);

/* The inverse of ql_tensor_value(): no scale or offset applies. Integers saturate. */
void ql_element_put(const struct ql_tensor *tensor, void *stored, size_t index, double value);

#endif
