/* Preloaded to show ThreadSanitizer the order that GLib and GStreamer keep. They are built without it, and
 * their locks and counts of references are bare atomics, so every frame that changed threads would look like
 * a race. */

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming) */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>

/* Weak, as shells and other programs without the sanitizer inherit this library. */
__attribute__((weak)) void __tsan_acquire(void* address);
__attribute__((weak)) void __tsan_release(void* address);
__attribute__((weak)) void gst_init(void);

/* What they copy and free between themselves, under counts that no call shows, would look like races too. */
const char* __tsan_default_options(void) {
    return gst_init ? "ignore_interceptors_accesses=1" : "";
}

/* NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming) */

static void acquire(void* address) {
    if (__tsan_acquire) __tsan_acquire(address);
}

static void release(void* address) {
    if (__tsan_release) __tsan_release(address);
}

static void* acquired(void* item) {
    if (item) acquire(item);
    return item;
}

/* The function that `name` stands in front of. */
#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

void g_mutex_lock(void* mutex) {
    NEXT(g_mutex_lock)(mutex);
    acquire(mutex);
}

int g_mutex_trylock(void* mutex) {
    const int locked = NEXT(g_mutex_trylock)(mutex);
    if (locked) acquire(mutex);
    return locked;
}

void g_mutex_unlock(void* mutex) {
    release(mutex);
    NEXT(g_mutex_unlock)(mutex);
}

void g_cond_wait(void* condition, void* mutex) {
    release(mutex);
    NEXT(g_cond_wait)(condition, mutex);
    acquire(mutex);
}

int g_cond_wait_until(void* condition, void* mutex, int64_t end) {
    release(mutex);
    const int signalled = NEXT(g_cond_wait_until)(condition, mutex, end);
    acquire(mutex);
    return signalled;
}

void g_async_queue_push(void* queue, void* item) {
    release(item);
    NEXT(g_async_queue_push)(queue, item);
}

void* g_async_queue_try_pop(void* queue) {
    return acquired(NEXT(g_async_queue_try_pop)(queue));
}

void* g_async_queue_timeout_pop(void* queue, uint64_t wait) {
    return acquired(NEXT(g_async_queue_timeout_pop)(queue, wait));
}

/* Whichever thread drops the last reference finalises the object, after all the others. */
void g_object_unref(void* object) {
    release(object);
    acquire(object);
    NEXT(g_object_unref)(object);
}

void gst_mini_object_unref(void* object) {
    release(object);
    acquire(object);
    NEXT(gst_mini_object_unref)(object);
}
