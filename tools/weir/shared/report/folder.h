/* A folder of generated files. A hidden record lists them, so that replacing them touches nothing of the user's. */
#ifndef WEIR_FOLDER_H
#define WEIR_FOLDER_H

#include <stdio.h>
#include <weir/weir.h>

typedef struct output_folder {
    const char *path;
    const char *record; /* the record's name: one for each kind of output, such as ".weir-report" */
    weir_error *error;  /* where the functions below put the first failure */
} output_folder;

typedef struct output_file {
    FILE *stream; /* NULL after a failure */
    const char *path;
} output_file;

/* Changes nothing. Refuses earlier output unless `replace`, and always refuses a folder that another command is writing
 * to, and files of the user's that bear one of the `names`, a list that ends with NULL. */
bool folder_is_free(const output_folder *folder, bool replace, const char *const *names);
/* Removes what the record lists, and the record. A script that has been edited is renamed instead. */
void folder_clear(const output_folder *folder);
/* Gives a file another name, if the record lists it and that name is free. */
void folder_rename(const output_folder *folder, const char *name, const char *new_name);
/* Clears the folder, or makes it with its parents, and starts a record. */
bool folder_claim(const output_folder *folder);
/* Records a file that another program is to write, and returns its path; NULL if the user has a file of that name. */
const char *folder_reserve(const output_folder *folder, const char *name);
/* The file appears under its name when folder_finish succeeds. */
output_file folder_create(const output_folder *folder, const char *name);
bool folder_finish(const output_folder *folder, output_file file);

#endif
