/* Each topic reads some of the data and emits its own files. */
#ifndef QL_GEN_TOPICS_H
#define QL_GEN_TOPICS_H

#include <stddef.h>

struct topic {
    const char *name;
    void (*run)(void);
};

/* Ends with a NULL name. */
extern const struct topic topics[];

#endif
