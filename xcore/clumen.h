// Everything that a program needs to run pipelines. Authors of handlers add <clumen/pipeline/graph.h>.
#pragma once

#include <clumen/base/error.h>
#include <clumen/base/log.h>
#include <clumen/base/version.h>
#include <clumen/cl/context.h>
#include <clumen/cl/source_text.h>
#include <clumen/image/frame.h>
#include <clumen/image/frame_pool.h>
#include <clumen/pipeline/pipeline.h>
#include <clumen/pipeline/prewarm.h>
