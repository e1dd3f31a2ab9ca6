#include "foreign.h"

#include "number.h"

#include <string.h>

#define THEN_SAVE ", and save the array with numpy.save"
#define SIGNATURE(offset, bytes) offset, bytes, sizeof(bytes) - 1

#define IMAGE "read it with imageio.v3.imread" THEN_SAVE
#define HDF5 "an HDF5 file", "read the dataset with h5py" THEN_SAVE
#define NETCDF "a netCDF file", "read the variable with xarray" THEN_SAVE
#define TIFF "a TIFF image", "read it with tifffile.imread" THEN_SAVE
#define PICKLE "a Python pickle", "load it in Python if you trust it" THEN_SAVE
#define PAGE "a web page", "download the file itself, not the page about it"
#define TEXT                                                                                       \
    "text, such as CSV", "convert it with numpy.save(\"data.npy\", numpy.loadtxt(FILE, "           \
                         "delimiter=\",\"))"

/* The first that matches counts. */
static const struct {
    size_t offset;
    const char *bytes;
    size_t length;
    foreign_t foreign;
} signatures[] = {
    {SIGNATURE(0, "\x1f\x8b\x08"), {"compressed with gzip", "unpack it with gunzip"}},
    {SIGNATURE(0, "BZh"), {"compressed with bzip2", "unpack it with bunzip2"}},
    {SIGNATURE(0, "\xfd"
                  "7zXZ"),
     {"compressed with xz", "unpack it with unxz"}},
    {SIGNATURE(0, "\x28\xb5\x2f\xfd"), {"compressed with zstd", "unpack it with unzstd"}},
    {SIGNATURE(0, "\x04\x22\x4d\x18"), {"compressed with lz4", "unpack it with unlz4"}},
    {SIGNATURE(0, "7z\xbc\xaf"), {"a 7z archive", "unpack it with 7z x"}},
    {SIGNATURE(257, "ustar"), {"a tar archive", "unpack it with tar xf"}},
    {SIGNATURE(0, "\x89HDF\r\n"), {HDF5}},
    {SIGNATURE(512, "\x89HDF\r\n"), {HDF5}},
    {SIGNATURE(0, "MATLAB "), {"a MATLAB file", "read it with scipy.io.loadmat" THEN_SAVE}},
    {SIGNATURE(0, "CDF\x01"), {NETCDF}},
    {SIGNATURE(0, "CDF\x02"), {NETCDF}},
    {SIGNATURE(0, "CDF\x05"), {NETCDF}},
    {SIGNATURE(0, "SIMPLE  ="), {"a FITS file", "read it with astropy.io.fits" THEN_SAVE}},
    {SIGNATURE(344, "n+1\0"), {"a NIfTI image", "read it with nibabel" THEN_SAVE}},
    {SIGNATURE(128, "DICM"), {"a DICOM image", "read it with pydicom" THEN_SAVE}},
    {SIGNATURE(0, "PAR1"), {"a Parquet table", "read it with pandas.read_parquet" THEN_SAVE}},
    {SIGNATURE(0, "ARROW1"), {"an Arrow table", "read it with pandas.read_feather" THEN_SAVE}},
    {SIGNATURE(0, "GGUF"), {"a GGUF model", "use the model's .safetensors file"}},
    {SIGNATURE(0, "II*\0"), {TIFF}},
    {SIGNATURE(0, "II+\0"), {TIFF}},
    {SIGNATURE(0, "MM\0*"), {TIFF}},
    {SIGNATURE(0, "\x89PNG"), {"a PNG image", IMAGE}},
    {SIGNATURE(0, "\xff\xd8\xff"), {"a JPEG image", IMAGE}},
    {SIGNATURE(8, "WAVE"), {"a WAV recording", "read it with scipy.io.wavfile" THEN_SAVE}},
    {SIGNATURE(0, "\x80\x02\x8a\x0a\x6c\xfc"),
     {"a PyTorch checkpoint", "load it there, and save it with safetensors.torch.save_file"}},
    {SIGNATURE(0, "\x80\x02"
                  "c"),
     {PICKLE}},
    {SIGNATURE(0, "\x80\x03"
                  "c"),
     {PICKLE}},
    {SIGNATURE(0, "\x80\x04\x95"), {PICKLE}},
    {SIGNATURE(0, "\x80\x05\x95"), {PICKLE}},
    {SIGNATURE(0, "version https://git-lfs"),
     {"a Git LFS pointer", "fetch the file itself with git lfs pull"}},
    {SIGNATURE(0, "<!DOCTYPE"), {PAGE}},
    {SIGNATURE(0, "<!doctype"), {PAGE}},
    {SIGNATURE(0, "<html"), {PAGE}},
};

foreign_t foreign_by_signature(const unsigned char *start, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (size >= signatures[i].offset + signatures[i].length &&
            memcmp(start + signatures[i].offset, signatures[i].bytes, signatures[i].length) == 0)
            return signatures[i].foreign;
    return (foreign_t){NULL};
}

/* It has no control characters, or it has the mark of UTF-16. */
static bool is_text(const unsigned char *start, size_t size)
{
    size_t plain = 0;
    while (plain < size && (start[plain] >= ' ' || (start[plain] >= '\t' && start[plain] <= '\r')))
        plain++;
    return plain == size || (size > 3 && memcmp(start, "\xff\xfe", 2) == 0 && start[3] == 0);
}

foreign_t foreign_file(const unsigned char *start, size_t size)
{
    const foreign_t known = foreign_by_signature(start, size);
    if (known.kind)
        return known;
    if (!is_text(start, size))
        return (foreign_t){"binary data", "if it is bare numbers, give their type as in --raw f32"};
    if (size && *start == '{')
        return (foreign_t){"JSON text", "for a model in shards, give its .safetensors files"};
    return (foreign_t){TEXT};
}
