#pragma once

#include <fstream>

#include <unistd.h>

namespace clumen::bench {

/// The memory that this process has in RAM.
inline long resident_bytes() {
    long all_pages = 0;
    long resident_pages = 0;
    std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
    return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace clumen::bench
