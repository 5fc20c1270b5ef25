/* Reading a tar archive. It is a module of its own, so that checking never loads libarchive. */
#ifndef QL_CLIENT_TAR_H
#define QL_CLIENT_TAR_H

#include <stdbool.h>
#include <stdint.h>

#include <qnnlint/common.h>

#define QL_TAR_MODULE "libqnnlint-tar.so"
#define QL_TAR_SYMBOL "qnnlint_tar_reader" /* a const struct ql_tar_reader */

/* Sets `*contents` to room for the member, or leaves it NULL to skip the member. */
typedef bool ql_member_visitor(void *context, const char *name, uint64_t size, void **contents,
                               struct qnnlint_error *error);

struct ql_tar_reader {
    /* Visits each regular file in turn. `path` is for messages. */
    bool (*read)(int descriptor, const char *path, ql_member_visitor *visit, void *context,
                 struct qnnlint_error *error);
};

QNNLINT_API extern const struct ql_tar_reader qnnlint_tar_reader;

#endif
