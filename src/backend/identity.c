#include "backend/identity.h"

const enum ql_backend ql_served_backend = QL_SERVED_BACKEND;
