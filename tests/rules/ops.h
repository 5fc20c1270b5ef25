/* Ops that many tests vary. Each argument is an operand without its shape, then what follows it. */
#ifndef TEST_RULES_OPS_H
#define TEST_RULES_OPS_H

#define ERROR QNNLINT_SEVERITY_ERROR
#define UNKNOWN QNNLINT_SEVERITY_UNKNOWN
#define WARNING QNNLINT_SEVERITY_WARNING

#define UNPADDED " stride=[1,1] pad_amount=[[0,0],[0,0]]"
#define CONV(data, weights, detail)                                                                \
    "Conv2d " data "[1,8,8,8] " weights "[1,1,8,4]" detail " -> " data "[1,8,8,4]" UNPADDED
#define BIASED_CONV(data, weights, detail, bias)                                                   \
    "Conv2d " data "[1,8,8,8] " weights "[1,1,8,4]" detail " " bias " -> " data "[1,8,8,"          \
    "4]" UNPADDED
#define MATMUL(data, weights, detail)                                                              \
    "MatMul " data "[2,4,8] " weights "[8,6]" detail " -> " data "[2,4,6]"
#define UNARY(type, tensor) type " " tensor " -> " tensor
#define SLICE(datatype) "StridedSlice " datatype "[8] -> " datatype "[4] ranges=[[0,4,1]]"
#define LAYER_NORM(data, gamma)                                                                    \
    "LayerNorm " data "[2,8] " gamma "[8]:static sq32[8]:static -> " data "[2,8] axes=[1]"
#define BATCHNORM(data, scale)                                                                     \
    "Batchnorm " data "[1,4,4,8] " scale "[8]:static sq32[8]:static -> " data "[1,4,4,8]"

#endif
