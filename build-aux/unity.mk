# Compiles the files that one folder gives to a library or a program as a single unit. Most of a file's time goes
# to the standard library's headers and templates, so this is three times as fast. `configure --disable-unity`
# compiles each file by itself, which is quicker after a small edit.
#
# Two files of a folder may therefore not give one name to two things, even in an unnamed namespace.
#
# GNU make reads this after Automake's variables and before its rules, so it can replace the lists of objects.

unit_folder = $(word 1,$(subst /, ,$1))$(addprefix /,$(word 2,$(subst /, ,$(dir $1))))
units :=

# $1 is Automake's name for the product, $2 a folder, $3 its sources, and $4 the objects' suffix.
define add_unit
units += units/$1/$2.cpp
$1_OBJECTS += units/$1/$2.$4
units/$1/$2.cpp: unit_sources = $3
units/$1/$2.$4: unit_flags = $$(or $$($1_CPPFLAGS),$$(AM_CPPFLAGS)) $$(CPPFLAGS) \
	$$(or $$($1_CXXFLAGS),$$(AM_CXXFLAGS)) $$(CXXFLAGS)
endef

# $1 is Automake's name for the product, $2 its sources, and $3 the objects' suffix.
add_units = $(if $(word 2,$2), \
	$(eval $1_OBJECTS := $(nodist_$1_OBJECTS)) \
	$(foreach folder,$(sort $(foreach file,$2,$(call unit_folder,$(file)))), \
		$(eval $(call add_unit,$1,$(folder), \
			$(foreach file,$2,$(if $(filter $(folder),$(call unit_folder,$(file))),$(file))),$3))))

add_products = $(foreach name,$(subst /,_,$(subst -,_,$(subst .,_,$1))), \
	$(call add_units,$(name),$(filter %.cpp,$($(name)_SOURCES)),$2))

# The first target in a makefile is its default.
all:
$(call add_products,$(LTLIBRARIES) $(check_LTLIBRARIES),lo)
$(call add_products,$(PROGRAMS:$(EXEEXT)=) $(check_PROGRAMS:$(EXEEXT)=),o)

# One whose list is the same keeps its time.
$(units): Makefile
	@$(MKDIR_P) $(@D) && printf '#include "%s"\n' $(unit_sources) >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

compile_unit = $(CXX) $(DEFS) $(DEFAULT_INCLUDES) $(unit_flags) -MT $@ -MD -MP -MF $(basename $@).d -c -o $@ $<

$(units:.cpp=.lo): %.lo: %.cpp
	$(AM_V_CXX)$(LIBTOOL) $(AM_V_lt) --tag=CXX --mode=compile $(compile_unit)
$(units:.cpp=.o): %.o: %.cpp
	$(AM_V_CXX)$(compile_unit)

-include $(wildcard $(units:.cpp=.d))

.PHONY: units clean-units
units: $(units)
clean-local: clean-units
clean-units:
	rm -rf units
