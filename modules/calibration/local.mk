# The maths of `clumen calibrate`, which needs no device.
noinst_LTLIBRARIES += modules/calibration/libcalibration.la
modules_calibration_libcalibration_la_SOURCES = \
	modules/calibration/chart.cpp \
	modules/calibration/chart.h \
	modules/calibration/color_calibration.cpp \
	modules/calibration/color_calibration.h \
	modules/calibration/color_fit.cpp \
	modules/calibration/color_fit.h \
	modules/calibration/contact_sheet.cpp \
	modules/calibration/contact_sheet.h \
	modules/calibration/find_chart.cpp \
	modules/calibration/find_chart.h \
	modules/calibration/flat_field.cpp \
	modules/calibration/flat_field.h \
	modules/calibration/flat_spots.cpp \
	modules/calibration/flat_spots.h \
	modules/calibration/gray_picture.cpp \
	modules/calibration/gray_picture.h \
	modules/calibration/ground_corners.cpp \
	modules/calibration/ground_corners.h \
	modules/calibration/homography.cpp \
	modules/calibration/homography.h \
	modules/calibration/lens_fit.cpp \
	modules/calibration/lens_fit.h \
	modules/calibration/noise_fit.cpp \
	modules/calibration/noise_fit.h \
	modules/calibration/pose.cpp \
	modules/calibration/pose.h \
	modules/calibration/preview.cpp \
	modules/calibration/preview.h \
	modules/calibration/raw_picture.cpp \
	modules/calibration/raw_picture.h \
	modules/calibration/temperature.cpp \
	modules/calibration/temperature.h
