NVCC ?= nvcc
FLAGS = -O2 -std=c++17 -arch=sm_60 -Xcompiler -Wall,-fPIC -DOFFSET=100
DEVICE = functions.o kernels.o

all: app app_from_archive app_from_shared app_by_gcc

%.o: %.cu
	$(NVCC) $(FLAGS) -MMD -MP -dc $< -o $@
%.o: %.cpp
	$(NVCC) $(FLAGS) -c $< -o $@
%.o: %.c
	$(NVCC) $(FLAGS) -c $<

app: main.o memory.o $(DEVICE)
	$(NVCC) $(FLAGS) $^ -o $@ -lcudart -lcudadevrt -lm

libdevice_code.a: $(DEVICE)
	$(NVCC) -lib $^ -o $@
app_from_archive: main.o memory.o libdevice_code.a
	$(NVCC) -L. -ldevice_code main.o memory.o -o $@

libshared_code.so: $(DEVICE)
	$(NVCC) -shared $^ -o $@
app_from_shared: main.o memory.o libshared_code.so
	$(NVCC) main.o memory.o -L. -lshared_code -Xlinker -rpath,$(CURDIR) -o $@

linked.o: $(DEVICE)
	$(NVCC) -dlink $^ -o $@
app_by_gcc: main.o memory.o $(DEVICE) linked.o
	$(CXX) $^ -L$(CUDA_HOME)/lib64 -lcudart -o $@

-include $(DEVICE:.o=.d)
