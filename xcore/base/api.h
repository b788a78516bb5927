#pragma once

/// Marks what libclumen exports; all else is hidden.
#define CLUMEN_API __attribute__((visibility("default")))
