PACKAGES = decoygpu check OpenCL
CFLAGS = -g

check: test_image
	./test_image

test_image: test_image.c image.c image.h
	$(CC) $(CFLAGS) -o $@ test_image.c image.c $(shell pkg-config --cflags --libs $(PACKAGES))

.PHONY: check
