// Makes a CUDA context from C. Without a GPU, that must be a device error with a message.
#include <tenon/c_api.h>

int main(void) {
  tenon_context* context = NULL;
  tenon_error error;
  const tenon_code code = tenon_context_with_cuda(&context, NULL, &error);
  const int right =
      code == TENON_OK ? context != NULL : code == TENON_DEVICE_ERROR && error.message[0] != '\0';
  tenon_context_free(context);
  return right ? 0 : 1;
}
