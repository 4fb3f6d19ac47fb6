libjson.a: src/json.o
	$(AR) rcs $@ $^

src/json.o: src/json.h
