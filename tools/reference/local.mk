# Prints the references that are generated from the command's and the handlers' own definitions. They are kept in
# the source tree, so that a cross-build need not run it. `make reference` writes them again.
noinst_PROGRAMS += tools/reference/clumen-reference
tools_reference_clumen_reference_LDADD = tools/libcommand.la libclumen.la
tools_reference_clumen_reference_SOURCES = \
	tools/reference/completion.cpp \
	tools/reference/handlers_page.cpp \
	tools/reference/main.cpp \
	tools/reference/man_page.cpp \
	tools/reference/reference.h \
	tools/reference/surface.cpp

dist_man1_MANS = docs/clumen.1
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = tools/completion/clumen

.PHONY: reference
reference: tools/reference/clumen-reference$(EXEEXT)
	$< man >$(srcdir)/docs/clumen.1
	$< completion >$(srcdir)/tools/completion/clumen
	$< handlers >$(srcdir)/docs/parameters.md
