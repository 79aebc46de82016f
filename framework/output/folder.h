/* A run's output folder: its lock, the names of its files, and files that appear whole or not at all. */
#ifndef WEIR_OUTPUT_FOLDER_H
#define WEIR_OUTPUT_FOLDER_H

#include "base/base.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define FRAMES_FOLDER "frames"
#define CONFIG_FILE "config.ini"
#define SERIES_FILE "series.csv"
#define SUMMARY_FILE "summary.json"
#define CHECKPOINT_FILE "checkpoint"
#define PARTIAL_FILE ".weir-partial"
/* How two of them start, so that they can be told from a user's files of the same names. */
#define CONFIG_MARK "; Written by weir"
#define CHECKPOINT_MARK "WEIRCKPT"

typedef enum frame_kind { FRAME_FLUID, FRAME_WALLS, FRAME_BOUNDARY, FRAME_KINDS } frame_kind;

typedef struct file_name {
    char text[64];
} file_name;
file_name frame_name(frame_kind kind, size_t number); /* "frames/fluid_00012.vtu" */
file_name collection_name(frame_kind kind);           /* "fluid.pvd" */
/* On several ranks a frame is a piece from each, and an index of them. */
file_name index_name(frame_kind kind, size_t number);           /* "frames/fluid_00012.pvtu" */
file_name piece_name(frame_kind kind, size_t number, int rank); /* "frames/rank_3/fluid_00012.vtu" */
file_name pieces_folder(int rank);                              /* "frames/rank_3" */

typedef struct output_folder {
    const char *path;
    int descriptor; /* holds the lock; -1 until it is open */
    bool writes;    /* false on all ranks but the first: they write only their own pieces */
} output_folder;

/* Makes the folder, with its parents, and locks it. Close it even if that fails. */
bool folder_open(output_folder *folder, weir_error *error);
bool folder_visit(output_folder *folder, weir_error *error); /* with no lock, as the further ranks do */
bool folder_make_room_for_pieces(const output_folder *folder, int ranks, weir_error *error);
void folder_close(output_folder *folder);

bool folder_has(const output_folder *folder, const char *name);
/* Whether the file's first lines hold `text`. */
bool folder_file_says(const output_folder *folder, const char *name, const char *text);
/* A whole file in memory, 8-byte aligned. If it cannot be read, it is empty and that is bad input. */
typedef struct mapped_file {
    const char *data;
    size_t bytes;
} mapped_file;
mapped_file file_map(const output_folder *folder, const char *name, weir_error *error);
void file_unmap(mapped_file *file);
#define MAPPED __attribute__((cleanup(file_unmap))) /* until its block ends */

/* Sets `found` if earlier results are there. Fails if a file has a result's name but weir has never run there. */
bool folder_find_results(const output_folder *folder, bool *found, weir_error *error);

bool folder_remove(const output_folder *folder, const char *name, weir_error *error);
/* Removes the frames from number `first` on, and what a killed run left half written. */
bool folder_remove_frames(const output_folder *folder, size_t first, weir_error *error);
/* Removes all results but config.ini, which the caller replaces. */
bool folder_remove_results(const output_folder *folder, weir_error *error);

/* Makes a file, if it is there, or the names in a folder outlast a power cut. */
bool folder_flush(const output_folder *folder, const char *name, weir_error *error);

/* Writes under a hidden name, which file_commit closes and renames, or removes after any failure to write.
 * One file of a folder can be under way at a time. */
FILE *file_begin(const output_folder *folder, const char *name, weir_error *error);
bool file_commit(const output_folder *folder, const char *name, FILE *file, weir_error *error);
void file_abandon(const output_folder *folder, const char *name, FILE *file); /* instead of file_commit */
/* Records that the file could not be written, for the reason in errno. */
bool file_failure(const output_folder *folder, const char *name, weir_error *error);

#endif
