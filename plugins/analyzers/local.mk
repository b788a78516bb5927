if HAVE_OPENCV
# modules/analysis/loader.cpp finds this folder from libclumen's own.
analyzerdir = $(pkglibdir)/analyzers
analyzer_LTLIBRARIES = plugins/analyzers/faces.la
plugins_analyzers_faces_la_SOURCES = plugins/analyzers/faces.cpp
plugins_analyzers_faces_la_CPPFLAGS = $(AM_CPPFLAGS) $(opencv_cppflags) \
	-DOPENCV_PREFIX=\"$(shell $(PKG_CONFIG) --variable=prefix opencv4)\"
plugins_analyzers_faces_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -no-undefined
plugins_analyzers_faces_la_LIBADD = $(OPENCV_CORE_LIBS) -lopencv_objdetect -lopencv_imgproc
endif
