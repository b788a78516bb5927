#pragma once

/** Marks what libclumen exports; all else is hidden. */
#define CLUMEN_API __attribute__((visibility("default")))
/** Marks a private member of an exported class, which only libclumen calls. */
#define CLUMEN_LOCAL __attribute__((visibility("hidden")))
