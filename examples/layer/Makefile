CFLAGS = -g

check: program leaky.so fixed.so
	decoygpu test leaky.yaml fixed.yaml
	grep -v '^loader: ' trace.txt | diff -u expected-trace.txt -

program: program.c
	$(CC) $(CFLAGS) -o $@ program.c -lOpenCL

leaky.so: layer.c
	$(CC) $(CFLAGS) -shared -fPIC -DLEAKY -o $@ layer.c

fixed.so: layer.c
	$(CC) $(CFLAGS) -shared -fPIC -o $@ layer.c

.PHONY: check
