/* Gives files to a fuzz target, unless the fuzzer is linked in with a main of its own.
 * With no file, it lists the targets. */
#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

__attribute__((weak)) int main(int count, char **paths)
{
    if (count == 1)
        print_target_names();
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(paths[i], "rb");
        struct stat status;
        if (!file || fstat(fileno(file), &status) < 0) {
            perror(paths[i]);
            return EXIT_FAILURE;
        }
        uint8_t *data = malloc((size_t)status.st_size);
        LLVMFuzzerTestOneInput(data, fread(data, 1, (size_t)status.st_size, file));
        free(data);
        fclose(file);
        puts(paths[i]);
    }
    return EXIT_SUCCESS;
}
