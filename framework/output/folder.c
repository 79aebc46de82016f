/* A run's output folder. Every file but series.csv is made here, and nothing is removed anywhere else. */
#include "output/folder.h"

#include <dirent.h>
#include <sys/file.h>
#include <sys/mman.h>

#define PARTIAL_FILE ".weir-partial"

static const char *const kind_names[FRAME_KINDS] = {"fluid", "walls", "boundary"};

/* In the order of removal: whatever vouches for a file goes before it, so that a kill leaves no false promise. */
static const char *const result_files[] = {SUMMARY_FILE, CHECKPOINT_FILE, "fluid.pvd",
                                           "walls.pvd",  "boundary.pvd",  SERIES_FILE};
enum { RESULT_FILES = sizeof result_files / sizeof *result_files };

file_name frame_name(frame_kind kind, size_t number)
{
    file_name name;
    snprintf(name.text, sizeof name.text, FRAMES_FOLDER "/%s_%05zu.vtu", kind_names[kind], number);
    return name;
}

file_name collection_name(frame_kind kind)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%s.pvd", kind_names[kind]);
    return name;
}

static bool make_with_parents(const char *path)
{
    char parent[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        snprintf(parent, sizeof parent, "%.*s/", (int)(slash - path), path);
        mkdir(parent, 0777); /* if this matters and fails, so does the last one */
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool folder_open(output_folder *folder, weir_error *error)
{
    const char *path = folder->path;
    folder->descriptor = make_with_parents(path) ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder->descriptor < 0 || faccessat(folder->descriptor, ".", W_OK, 0) != 0)
        return fail(error, WEIR_BAD_INPUT, "cannot use %s as the output folder: %m", path);
    /* Some network file systems have no locks, which is no reason to refuse a run. */
    if (flock(folder->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(error, WEIR_BAD_INPUT, "another run is writing to %s; wait for it, or choose another folder", path);
    return true;
}

bool folder_visit(output_folder *folder, weir_error *error)
{
    folder->descriptor = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder->descriptor >= 0 ||
           fail(error, WEIR_BAD_INPUT, "cannot read %s: %m; to resume, every rank must see it", folder->path);
}

void folder_close(output_folder *folder)
{
    if (folder->descriptor >= 0)
        close(folder->descriptor);
    folder->descriptor = -1;
}

bool folder_has(const output_folder *folder, const char *name)
{
    struct stat status;
    return fstatat(folder->descriptor, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

/* It must not wait, should the name be a pipe's. */
static int open_to_read(const output_folder *folder, const char *name)
{
    return openat(folder->descriptor, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

mapped_file file_map(const output_folder *folder, const char *name, weir_error *error)
{
    int descriptor = open_to_read(folder, name);
    struct stat status;
    void *data = MAP_FAILED;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0)
        data = status.st_size ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    if (data == MAP_FAILED)
        fail(error, WEIR_BAD_INPUT, "cannot read %s%s%s: %m", folder->path, *folder->path ? "/" : "", name);
    if (descriptor >= 0)
        close(descriptor);
    return data == MAP_FAILED ? (mapped_file){0} : (mapped_file){data, (size_t)status.st_size};
}

void file_unmap(mapped_file *file)
{
    if (file->data)
        munmap((void *)file->data, file->bytes);
}

bool folder_file_says(const output_folder *folder, const char *name, const char *text)
{
    int descriptor = open_to_read(folder, name);
    if (descriptor < 0)
        return false;
    char start[256];
    ssize_t bytes = read(descriptor, start, sizeof start);
    close(descriptor);
    return bytes > 0 && memmem(start, (size_t)bytes, text, strlen(text));
}

typedef LIST(file_name) name_list;

/* The frames from number `first` on. Only names that frame_name would give count. */
static name_list list_frames(const output_folder *folder, size_t first, weir_error *error)
{
    name_list frames = {0};
    int descriptor = openat(folder->descriptor, FRAMES_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *entries = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!entries)
        return frames;
    for (struct dirent *entry; (entry = readdir(entries));) {
        size_t number = strtoul(entry->d_name + strcspn(entry->d_name, "0123456789"), NULL, 10);
        for (frame_kind kind = 0; kind < FRAME_KINDS && number >= first; kind++)
            if (strcmp(basename(frame_name(kind, number).text), entry->d_name) == 0)
                list_push(frames, frame_name(kind, number), error);
    }
    closedir(entries);
    return frames;
}

bool folder_find_results(const output_folder *folder, bool *found, weir_error *error)
{
    SCOPED name_list frames = list_frames(folder, 0, error);
    const char *name = frames.count ? frames.items->text : NULL;
    for (size_t i = 0; i < RESULT_FILES; i++)
        if (folder_has(folder, result_files[i]))
            name = result_files[i];
    if (folder_has(folder, CONFIG_FILE))
        name = CONFIG_FILE;
    *found = name != NULL;
    bool ours = folder_file_says(folder, CONFIG_FILE, CONFIG_MARK) ||
                folder_file_says(folder, SERIES_FILE, "time,step,dt,particles,") ||
                (!folder_has(folder, CONFIG_FILE) && folder_file_says(folder, CHECKPOINT_FILE, CHECKPOINT_MARK));
    if (name && !ours)
        return fail(error, WEIR_BAD_INPUT,
                    "the run would replace %s/%s, which weir did not write; move it, or choose another output folder",
                    folder->path, name);
    return !has_failed(error);
}

bool folder_remove(const output_folder *folder, const char *name, weir_error *error)
{
    return unlinkat(folder->descriptor, name, 0) == 0 || errno == ENOENT ||
           fail(error, WEIR_FAILED, "cannot remove %s/%s: %m", folder->path, name);
}

bool folder_remove_frames(const output_folder *folder, size_t first, weir_error *error)
{
    SCOPED name_list frames = list_frames(folder, first, error);
    FOR_ITEMS (name, frames)
        if (!folder_remove(folder, name->text, error))
            return false;
    return !has_failed(error) && folder_remove(folder, PARTIAL_FILE, error) &&
           folder_remove(folder, FRAMES_FOLDER "/" PARTIAL_FILE, error);
}

bool folder_remove_results(const output_folder *folder, weir_error *error)
{
    for (size_t i = 0; i < RESULT_FILES; i++)
        if (!folder_remove(folder, result_files[i], error))
            return false;
    return folder_remove_frames(folder, 0, error);
}

bool folder_flush(const output_folder *folder, const char *name, weir_error *error)
{
    int descriptor = open_to_read(folder, name);
    if (descriptor < 0)
        return errno == ENOENT || file_failure(folder, name, error);
    bool flushed = fsync(descriptor) == 0 || errno == EINVAL || file_failure(folder, name, error);
    close(descriptor);
    return flushed;
}

/* Beside the final name, because frames/ may be a link to another disk. */
static const char *partial_name(const char *name)
{
    return strchr(name, '/') ? FRAMES_FOLDER "/" PARTIAL_FILE : PARTIAL_FILE;
}

bool file_failure(const output_folder *folder, const char *name, weir_error *error)
{
    return fail(error, WEIR_FAILED, "cannot write %s/%s: %m", folder->path, name);
}

FILE *file_begin(const output_folder *folder, const char *name, weir_error *error)
{
    if (strchr(name, '/'))
        mkdirat(folder->descriptor, FRAMES_FOLDER, 0777);
    unlinkat(folder->descriptor, partial_name(name), 0);
    int descriptor = openat(folder->descriptor, partial_name(name), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file) {
        file_failure(folder, name, error);
        if (descriptor >= 0)
            close(descriptor);
    }
    return file;
}

void file_abandon(const output_folder *folder, const char *name, FILE *file)
{
    fclose(file);
    unlinkat(folder->descriptor, partial_name(name), 0);
}

bool file_commit(const output_folder *folder, const char *name, FILE *file, weir_error *error)
{
    bool whole = !ferror(file);
    if (fclose(file) == 0 && whole && renameat(folder->descriptor, partial_name(name), folder->descriptor, name) == 0)
        return true;
    file_failure(folder, name, error);
    unlinkat(folder->descriptor, partial_name(name), 0);
    return false;
}
