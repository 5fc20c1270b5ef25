#ifndef QL_GEN_BACKENDS_H
#define QL_GEN_BACKENDS_H

void generate_backends(void);

#endif
