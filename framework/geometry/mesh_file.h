/* What the mesh module gives the host. */
#ifndef WEIR_MESH_FILE_H
#define WEIR_MESH_FILE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct mesh_file {
    float *corners; /* nine numbers a triangle; the caller frees them */
    size_t count;
    char reason[512]; /* why it cannot be read */
} mesh_file;

/* With more than `most` triangles, gives their count and no corners. */
typedef bool mesh_reader(const char *path, size_t most, mesh_file *mesh);

#endif
