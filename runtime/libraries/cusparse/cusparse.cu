// cuSPARSE's calls, and those on descriptors.
#include <cstring>

#include "solves.cuh"

namespace coclpy::libraries::sparse {

using Status = cusparseStatus_t;
using IndexType = cusparseIndexType_t;
using Base = cusparseIndexBase_t;

inline Status translate(Failure failure) {
  constexpr Status kStatuses[] = {CUSPARSE_STATUS_NOT_INITIALIZED, CUSPARSE_STATUS_INVALID_VALUE, CUSPARSE_STATUS_NOT_SUPPORTED,
                                  CUSPARSE_STATUS_ALLOC_FAILED, CUSPARSE_STATUS_EXECUTION_FAILED};
  return kStatuses[int(failure)];
}

inline void get_version(Handle, int* version) { given(version) = CUSPARSE_VERSION; }
constexpr auto get_property = version_part<CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH>;
inline void refuse_blocks(...) { refuse("the BSR format"); }

template <auto kMember, typename Object, typename Value>
void set(Object* object, Value value) { given(object).*kMember = value; }

template <auto kMember, typename Object, typename Value>
void get(Object* object, Value* value) { given(value) = given(object).*kMember; }

inline Sparse checked(Sparse it) {
  require(it.rows >= 0 && it.columns >= 0 && it.count >= 0 && unsigned(it.base) <= CUSPARSE_INDEX_BASE_ONE);
  for (IndexType type : {it.major.type, it.minor.type}) require(type == CUSPARSE_INDEX_32I || type == CUSPARSE_INDEX_64I, Failure::not_supported);
  return it;
}

template <cusparseFormat_t kFormat, typename Descriptor>
void create_sparse(Descriptor** made, Index rows, Index columns, Index count, const void* major, const void* minor, const void* values,
                   IndexType major_type, IndexType minor_type, Base base, cudaDataType type) {
  require(made != nullptr);
  *made = new Descriptor{checked({kFormat, rows, columns, count, {const_cast<void*>(major), major_type},
                                  {const_cast<void*>(minor), minor_type}, const_cast<void*>(values), base, type})};
}

template <typename Descriptor>
void create_coordinates(Descriptor** made, Index rows, Index columns, Index count, const void* major, const void* minor,
                        const void* values, IndexType index_type, Base base, cudaDataType type) {
  create_sparse<CUSPARSE_FORMAT_COO>(made, rows, columns, count, major, minor, values, index_type, index_type, base, type);
}

template <typename Descriptor, typename... Rest>
void create_sparse_vector(Descriptor** made, Index size, Index count, Rest... rest) { create_coordinates(made, 1, size, count, nullptr, rest...); }

template <typename Descriptor>
void create_dense(Descriptor** made, Index rows, Index columns, Index leading, const void* values, cudaDataType type, cusparseOrder_t order) {
  require(made && rows >= 0 && columns >= 0 && (order == CUSPARSE_ORDER_ROW || order == CUSPARSE_ORDER_COL));
  require(leading >= (order == CUSPARSE_ORDER_ROW ? columns : rows));
  *made = new Descriptor{{rows, columns, leading, const_cast<void*>(values), type, order}};
}

template <typename Descriptor>
void create_dense_vector(Descriptor** made, Index size, const void* values, cudaDataType type) {
  create_dense(made, size, 1, size, values, type, CUSPARSE_ORDER_COL);
}

inline void get_size(const Sparse* it, int64_t* rows, int64_t* columns, int64_t* count) {
  given(rows) = given(it).rows, given(columns) = it->columns, given(count) = it->count;
}

inline void describe_compressed(const Sparse* it, int64_t* rows, int64_t* columns, int64_t* count, void** major, void** minor,
                                void** values, IndexType* major_type, IndexType* minor_type, Base* base, cudaDataType* type) {
  get_size(it, rows, columns, count);
  given(major) = it->major.data, given(minor) = it->minor.data, given(values) = it->values;
  given(major_type) = it->major.type, given(minor_type) = it->minor.type, given(base) = it->base, given(type) = it->type;
}

inline void describe_coordinates(const Sparse* it, int64_t* rows, int64_t* columns, int64_t* count, void** major, void** minor,
                                 void** values, IndexType* index_type, Base* base, cudaDataType* type) {
  describe_compressed(it, rows, columns, count, major, minor, values, index_type, index_type, base, type);
}

template <typename... Rest>
void describe_sparse_vector(const Sparse* it, int64_t* size, int64_t* count, void** indices, Rest... rest) {
  describe_coordinates(it, size, size, count, indices, indices, rest...);
}

inline void describe_dense_vector(const Dense* it, int64_t* size, void** values, cudaDataType* type) {
  given(size) = given(it).rows, given(values) = it->values, given(type) = it->type;
}

inline void describe_dense(const Dense* it, int64_t* rows, int64_t* columns, int64_t* leading, void** values, cudaDataType* type,
                           cusparseOrder_t* order) {
  describe_dense_vector(it, rows, values, type);
  given(columns) = it->columns, given(leading) = it->leading, given(order) = it->order;
}

inline void set_pointers(Sparse* it, void* major, void* minor, void* values) {
  given(it).major.data = major, it->minor.data = minor, it->values = values;
}

inline void set_sparse_batch(Sparse* it, int batch, Index major_step, Index entry_step) {
  require(batch > 0);
  given(it).batch = batch, it->major_step = major_step, it->entry_step = entry_step;
}

inline void set_coordinate_batch(Sparse* it, int batch, Index step) { set_sparse_batch(it, batch, step, step); }

inline void set_dense_batch(Dense* it, int batch, Index step) {
  require(batch > 0);
  given(it).batch = batch, it->batch_step = step;
}

inline void get_dense_batch(const Dense* it, int* batch, int64_t* step) { given(batch) = given(it).batch, given(step) = it->batch_step; }

inline void* attribute_in(const Sparse* it, cusparseSpMatAttribute_t attribute, const void* value, size_t size) {
  require(it && value && size == sizeof(int) && unsigned(attribute) <= CUSPARSE_SPMAT_DIAG_TYPE);
  return attribute == CUSPARSE_SPMAT_FILL_MODE ? (void*)&it->fill : (void*)&it->diagonal;
}

inline void set_attribute(Sparse* it, cusparseSpMatAttribute_t attribute, void* value, size_t size) {
  memcpy(attribute_in(it, attribute, value, size), value, size);
}

inline void get_attribute(const Sparse* it, cusparseSpMatAttribute_t attribute, void* value, size_t size) {
  memcpy(value, attribute_in(it, attribute, value, size), size);
}

COCLPY_CUSPARSE_DESCRIPTORS(COCLPY_DEFINE)
COCLPY_CUSPARSE_OPERATIONS(COCLPY_DEFINE)

}  // namespace coclpy::libraries::sparse

const char* cusparseGetErrorName(cusparseStatus_t status) {
  static const char* const kNames[] = {
      "CUSPARSE_STATUS_SUCCESS", "CUSPARSE_STATUS_NOT_INITIALIZED", "CUSPARSE_STATUS_ALLOC_FAILED",
      "CUSPARSE_STATUS_INVALID_VALUE", "CUSPARSE_STATUS_ARCH_MISMATCH", "CUSPARSE_STATUS_MAPPING_ERROR",
      "CUSPARSE_STATUS_EXECUTION_FAILED", "CUSPARSE_STATUS_INTERNAL_ERROR", "CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED",
      "CUSPARSE_STATUS_ZERO_PIVOT", "CUSPARSE_STATUS_NOT_SUPPORTED", "CUSPARSE_STATUS_INSUFFICIENT_RESOURCES"};
  return unsigned(status) < std::size(kNames) ? kNames[status] : "unrecognized error code";
}

const char* cusparseGetErrorString(cusparseStatus_t status) { return cusparseGetErrorName(status); }
cusparseMatrixType_t cusparseGetMatType(const cusparseMatDescr_t kind) { return kind->type; }
cusparseFillMode_t cusparseGetMatFillMode(const cusparseMatDescr_t kind) { return kind->fill; }
cusparseDiagType_t cusparseGetMatDiagType(const cusparseMatDescr_t kind) { return kind->diagonal; }
cusparseIndexBase_t cusparseGetMatIndexBase(const cusparseMatDescr_t kind) { return kind->base; }
