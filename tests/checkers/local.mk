# `make check-asan` and its kin. tests/checkers/run.sh says what each does.
EXTRA_DIST += tests/checkers/glib_locks.c tests/checkers/lsan.supp tests/checkers/options.sh \
	tests/checkers/packages.sh tests/checkers/run.sh tests/checkers/tsan.supp tests/checkers/unpack.sh

checks = check-asan check-tsan check-oclgrind check-rusticl check-fuzz check-soak check-aarch64
.PHONY: $(checks) check-packages clean-checkers
$(checks):
	CXX='$(CXX)' $(srcdir)/tests/checkers/run.sh $(@:check-%=%)

check-packages:
	$(srcdir)/tests/checkers/packages.sh

clean-local: clean-checkers
clean-checkers:
	rm -rf checkers
