/* All that differs between the backend libraries. Each links one definition. */
#ifndef QL_BACKEND_IDENTITY_H
#define QL_BACKEND_IDENTITY_H

#include "tables/target.h"

extern const enum ql_backend ql_served_backend;

#endif
