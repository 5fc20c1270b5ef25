#ifndef QL_MODEL_EDIT_H
#define QL_MODEL_EDIT_H

#include "model/datatype.h"

/* One change to a tensor. A scale or offset applies to every channel. */
struct ql_edit {
    const char *tensor;
    bool sets_datatype;
    bool sets_scale;
    bool sets_offset;
    enum ql_datatype datatype;
    float scale;
    int32_t offset;
};

#endif
