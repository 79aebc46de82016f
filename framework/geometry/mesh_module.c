/* The mesh module: reads the triangles of any file that assimp knows. */
#include "geometry/mesh_file.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((visibility("default"))) mesh_reader weir_read_mesh;

/* Counts the triangles, and copies them if there is somewhere to. Points and lines are passed over. */
static size_t gather(const struct aiScene *scene, float *corners)
{
    size_t count = 0;
    for (unsigned index = 0; index < scene->mNumMeshes; index++) {
        const struct aiMesh *part = scene->mMeshes[index];
        for (unsigned face = 0; face < part->mNumFaces; face++) {
            if (part->mFaces[face].mNumIndices != 3)
                continue;
            for (int k = 0; corners && k < 3; k++) {
                struct aiVector3D vertex = part->mVertices[part->mFaces[face].mIndices[k]];
                *corners++ = vertex.x, *corners++ = vertex.y, *corners++ = vertex.z;
            }
            count++;
        }
    }
    return count;
}

bool weir_read_mesh(const char *path, size_t most, mesh_file *mesh)
{
    const struct aiScene *scene =
        aiImportFile(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices);
    if (!scene) {
        snprintf(mesh->reason, sizeof mesh->reason, "%s", aiGetErrorString());
        return false;
    }
    mesh->count = gather(scene, NULL);
    bool wanted = mesh->count > 0 && mesh->count <= most;
    mesh->corners = wanted ? calloc(mesh->count, 9 * sizeof *mesh->corners) : NULL;
    if (mesh->corners)
        gather(scene, mesh->corners);
    aiReleaseImport(scene);
    snprintf(mesh->reason, sizeof mesh->reason, "out of memory");
    return !wanted || mesh->corners;
}
