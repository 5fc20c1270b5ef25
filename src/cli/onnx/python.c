#include "cli/onnx/python.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Leaves the path empty unless `proof` exists under it. */
static bool
find_beside_command(const char *place, const char *proof, char path[PATH_MAX])
{
    char command[PATH_MAX];
    const char *folder = realpath("/proc/self/exe", command) ? dirname(command) : NULL;

    if (*place == '/')
        folder = "";

    bool found = folder && snprintf(path, PATH_MAX, "%s/%s%s", folder, place, proof) < PATH_MAX &&
                 access(path, F_OK) == 0;

    path[found ? strlen(path) - strlen(proof) : 0] = '\0';
    return found;
}

/* The launcher that pip installs sets QNNLINT_PYTHON to its own interpreter. */
void
ql_python_find(struct ql_python *python)
{
    static const char front_end[] = "/qnnlint/onnx/__main__.py";
    const char *chosen = getenv("QNNLINT_PYTHON");
    bool in_build_tree = !find_beside_command(QL_INSTALLED_PYTHON, front_end, python->packages) &&
                         find_beside_command("../python", front_end, python->packages);

    if (chosen && *chosen)
        snprintf(python->interpreter, PATH_MAX, "%s", chosen);
    else if (!in_build_tree ||
             !find_beside_command("../../venv-onnx/bin/python", "", python->interpreter))
        snprintf(python->interpreter, PATH_MAX, "python3");
}

/* An empty or relative entry would import from whatever folder the model was unpacked in. */
bool
ql_python_export_path(const struct ql_python *python)
{
    char *inherited = getenv("PYTHONPATH");
    char *path = malloc(strlen(python->packages) + (inherited ? strlen(inherited) : 0) + 2);

    if (!path)
        return false;

    char *end = stpcpy(path, python->packages);
    for (const char *entry; (entry = strsep(&inherited, ":"));) {
        if (*entry == '/')
            end = stpcpy(end == path ? end : stpcpy(end, ":"), entry);
    }

    bool ok = setenv("PYTHONPATH", path, 1) == 0;
    free(path);
    return ok;
}
