/* How a trace shows each OpenCL call: X(name, result, "TYPE:parameter ...").
 *
 *   e  an error          h  a handle           p  a pointer, shown only as null or not
 *   v  nothing           s  a string           i, u, z  an int, an unsigned, a size
 *   x, X  32 or 64 bits in hexadecimal         n  the length of the lists that follow
 *   L  a list of handles W  a list of sizes    3  three sizes
 *   P  properties        F  an image format    D  an image description
 *   A  a kernel's argument
 *
 * Outputs: E an error, O a handle, Q a list of handles, U an unsigned, Z a size. */
#pragma once

/* clang-format off */
#define OPENCL_TRACED_CALLS(X) \
    X(clGetPlatformIDs, 'e', "n:num_entries Q:platforms U:num_platforms") \
    X(clGetPlatformInfo, 'e', \
      "h:platform x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clGetExtensionFunctionAddress, 'p', "s:func_name") \
    X(clGetExtensionFunctionAddressForPlatform, 'p', "h:platform s:func_name") \
    X(clUnloadCompiler, 'e', "") \
    X(clUnloadPlatformCompiler, 'e', "h:platform") \
    X(clGetDeviceIDs, 'e', "h:platform X:device_type n:num_entries Q:devices U:num_devices") \
    X(clGetDeviceInfo, 'e', \
      "h:device x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clGetDeviceAndHostTimer, 'e', "h:device p:device_timestamp p:host_timestamp") \
    X(clGetHostTimer, 'e', "h:device p:host_timestamp") \
    X(clCreateSubDevices, 'e', \
      "h:in_device p:properties n:num_devices Q:out_devices U:num_devices_ret") \
    X(clRetainDevice, 'e', "h:device") \
    X(clReleaseDevice, 'e', "h:device") \
    X(clCreateContext, 'h', \
      "P:properties n:num_devices L:devices p:pfn_notify p:user_data E:errcode_ret") \
    X(clCreateContextFromType, 'h', \
      "P:properties X:device_type p:pfn_notify p:user_data E:errcode_ret") \
    X(clRetainContext, 'e', "h:context") \
    X(clReleaseContext, 'e', "h:context") \
    X(clGetContextInfo, 'e', \
      "h:context x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clSetContextDestructorCallback, 'e', "h:context p:pfn_notify p:user_data") \
    X(clCreateCommandQueue, 'h', "h:context h:device X:properties E:errcode_ret") \
    X(clCreateCommandQueueWithProperties, 'h', "h:context h:device P:properties E:errcode_ret") \
    X(clRetainCommandQueue, 'e', "h:command_queue") \
    X(clReleaseCommandQueue, 'e', "h:command_queue") \
    X(clGetCommandQueueInfo, 'e', \
      "h:command_queue x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clSetCommandQueueProperty, 'e', "h:command_queue X:properties u:enable P:old_properties") \
    X(clSetDefaultDeviceCommandQueue, 'e', "h:context h:device h:command_queue") \
    X(clFlush, 'e', "h:command_queue") \
    X(clFinish, 'e', "h:command_queue") \
    X(clCreateBuffer, 'h', "h:context X:flags z:size p:host_ptr E:errcode_ret") \
    X(clCreateBufferWithProperties, 'h', \
      "h:context P:properties X:flags z:size p:host_ptr E:errcode_ret") \
    X(clCreateSubBuffer, 'h', \
      "h:buffer X:flags x:buffer_create_type p:buffer_create_info E:errcode_ret") \
    X(clCreateImage2D, 'h', \
      "h:context X:flags F:image_format z:image_width z:image_height z:image_row_pitch p:host_ptr " \
      "E:errcode_ret") \
    X(clCreateImage3D, 'h', \
      "h:context X:flags F:image_format z:image_width z:image_height z:image_depth " \
      "z:image_row_pitch z:image_slice_pitch p:host_ptr E:errcode_ret") \
    X(clCreateImage, 'h', \
      "h:context X:flags F:image_format D:image_desc p:host_ptr E:errcode_ret") \
    X(clCreateImageWithProperties, 'h', \
      "h:context P:properties X:flags F:image_format D:image_desc p:host_ptr E:errcode_ret") \
    X(clCreatePipe, 'h', \
      "h:context X:flags u:pipe_packet_size u:pipe_max_packets P:properties E:errcode_ret") \
    X(clRetainMemObject, 'e', "h:memobj") \
    X(clReleaseMemObject, 'e', "h:memobj") \
    X(clGetMemObjectInfo, 'e', \
      "h:memobj x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clGetImageInfo, 'e', \
      "h:image x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clGetPipeInfo, 'e', \
      "h:pipe x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clGetSupportedImageFormats, 'e', \
      "h:context X:flags x:image_type n:num_entries p:image_formats U:num_image_formats") \
    X(clSetMemObjectDestructorCallback, 'e', "h:memobj p:pfn_notify p:user_data") \
    X(clSVMAlloc, 'p', "h:context X:flags z:size u:alignment") \
    X(clSVMFree, 'v', "h:context p:svm_pointer") \
    X(clCreateSampler, 'h', \
      "h:context u:normalized_coords x:addressing_mode x:filter_mode E:errcode_ret") \
    X(clCreateSamplerWithProperties, 'h', "h:context P:sampler_properties E:errcode_ret") \
    X(clRetainSampler, 'e', "h:sampler") \
    X(clReleaseSampler, 'e', "h:sampler") \
    X(clGetSamplerInfo, 'e', \
      "h:sampler x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clCreateProgramWithSource, 'h', "h:context n:count p:strings p:lengths E:errcode_ret") \
    X(clCreateProgramWithBinary, 'h', \
      "h:context n:num_devices L:device_list p:lengths p:binaries p:binary_status E:errcode_ret") \
    X(clCreateProgramWithBuiltInKernels, 'h', \
      "h:context n:num_devices L:device_list s:kernel_names E:errcode_ret") \
    X(clCreateProgramWithIL, 'h', "h:context p:il z:length E:errcode_ret") \
    X(clRetainProgram, 'e', "h:program") \
    X(clReleaseProgram, 'e', "h:program") \
    X(clBuildProgram, 'e', \
      "h:program n:num_devices L:device_list s:options p:pfn_notify p:user_data") \
    X(clCompileProgram, 'e', \
      "h:program n:num_devices L:device_list s:options n:num_input_headers L:input_headers " \
      "p:header_include_names p:pfn_notify p:user_data") \
    X(clLinkProgram, 'h', \
      "h:context n:num_devices L:device_list s:options n:num_input_programs L:input_programs " \
      "p:pfn_notify p:user_data E:errcode_ret") \
    X(clGetProgramInfo, 'e', \
      "h:program x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clGetProgramBuildInfo, 'e', \
      "h:program h:device x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clSetProgramReleaseCallback, 'e', "h:program p:pfn_notify p:user_data") \
    X(clSetProgramSpecializationConstant, 'e', "h:program u:spec_id z:spec_size p:spec_value") \
    X(clCreateKernel, 'h', "h:program s:kernel_name E:errcode_ret") \
    X(clCreateKernelsInProgram, 'e', "h:program n:num_kernels Q:kernels U:num_kernels_ret") \
    X(clCloneKernel, 'h', "h:source_kernel E:errcode_ret") \
    X(clRetainKernel, 'e', "h:kernel") \
    X(clReleaseKernel, 'e', "h:kernel") \
    X(clSetKernelArg, 'e', "h:kernel u:arg_index z:arg_size A:arg_value") \
    X(clSetKernelArgSVMPointer, 'e', "h:kernel u:arg_index p:arg_value") \
    X(clSetKernelExecInfo, 'e', "h:kernel x:param_name z:param_value_size p:param_value") \
    X(clGetKernelInfo, 'e', \
      "h:kernel x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clGetKernelArgInfo, 'e', \
      "h:kernel u:arg_indx x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clGetKernelWorkGroupInfo, 'e', \
      "h:kernel h:device x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clGetKernelSubGroupInfo, 'e', \
      "h:kernel h:device x:param_name z:input_value_size p:input_value z:param_value_size " \
      "p:param_value Z:param_value_size_ret") \
    X(clCreateUserEvent, 'h', "h:context E:errcode_ret") \
    X(clSetUserEventStatus, 'e', "h:event i:execution_status") \
    X(clSetEventCallback, 'e', "h:event i:command_exec_callback_type p:pfn_notify p:user_data") \
    X(clRetainEvent, 'e', "h:event") \
    X(clReleaseEvent, 'e', "h:event") \
    X(clWaitForEvents, 'e', "n:num_events L:event_list") \
    X(clGetEventInfo, 'e', \
      "h:event x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clGetEventProfilingInfo, 'e', \
      "h:event x:param_name z:param_value_size p:param_value Z:param_value_size_ret") \
    X(clEnqueueReadBuffer, 'e', \
      "h:command_queue h:buffer u:blocking_read z:offset z:size p:ptr n:num_events_in_wait_list " \
      "L:event_wait_list O:event") \
    X(clEnqueueWriteBuffer, 'e', \
      "h:command_queue h:buffer u:blocking_write z:offset z:size p:ptr n:num_events_in_wait_list " \
      "L:event_wait_list O:event") \
    X(clEnqueueCopyBuffer, 'e', \
      "h:command_queue h:src_buffer h:dst_buffer z:src_offset z:dst_offset z:size " \
      "n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueFillBuffer, 'e', \
      "h:command_queue h:buffer p:pattern z:pattern_size z:offset z:size " \
      "n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueReadBufferRect, 'e', \
      "h:command_queue h:buffer u:blocking_read 3:buffer_origin 3:host_origin 3:region " \
      "z:buffer_row_pitch z:buffer_slice_pitch z:host_row_pitch z:host_slice_pitch p:ptr " \
      "n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueWriteBufferRect, 'e', \
      "h:command_queue h:buffer u:blocking_write 3:buffer_origin 3:host_origin 3:region " \
      "z:buffer_row_pitch z:buffer_slice_pitch z:host_row_pitch z:host_slice_pitch p:ptr " \
      "n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueCopyBufferRect, 'e', \
      "h:command_queue h:src_buffer h:dst_buffer 3:src_origin 3:dst_origin 3:region " \
      "z:src_row_pitch z:src_slice_pitch z:dst_row_pitch z:dst_slice_pitch " \
      "n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueReadImage, 'e', \
      "h:command_queue h:image u:blocking_read 3:origin 3:region z:row_pitch z:slice_pitch p:ptr " \
      "n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueWriteImage, 'e', \
      "h:command_queue h:image u:blocking_write 3:origin 3:region z:input_row_pitch " \
      "z:input_slice_pitch p:ptr n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueCopyImage, 'e', \
      "h:command_queue h:src_image h:dst_image 3:src_origin 3:dst_origin 3:region " \
      "n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueFillImage, 'e', \
      "h:command_queue h:image p:fill_color 3:origin 3:region n:num_events_in_wait_list " \
      "L:event_wait_list O:event") \
    X(clEnqueueCopyImageToBuffer, 'e', \
      "h:command_queue h:src_image h:dst_buffer 3:src_origin 3:region z:dst_offset " \
      "n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueCopyBufferToImage, 'e', \
      "h:command_queue h:src_buffer h:dst_image z:src_offset 3:dst_origin 3:region " \
      "n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueMigrateMemObjects, 'e', \
      "h:command_queue n:num_mem_objects L:mem_objects X:flags n:num_events_in_wait_list " \
      "L:event_wait_list O:event") \
    X(clEnqueueMapBuffer, 'p', \
      "h:command_queue h:buffer u:blocking_map X:map_flags z:offset z:size " \
      "n:num_events_in_wait_list L:event_wait_list O:event E:errcode_ret") \
    X(clEnqueueMapImage, 'p', \
      "h:command_queue h:image u:blocking_map X:map_flags 3:origin 3:region Z:image_row_pitch " \
      "Z:image_slice_pitch n:num_events_in_wait_list L:event_wait_list O:event E:errcode_ret") \
    X(clEnqueueUnmapMemObject, 'e', \
      "h:command_queue h:memobj p:mapped_ptr n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueNDRangeKernel, 'e', \
      "h:command_queue h:kernel n:work_dim W:global_work_offset W:global_work_size " \
      "W:local_work_size n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueTask, 'e', \
      "h:command_queue h:kernel n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueNativeKernel, 'e', \
      "h:command_queue p:user_func p:args z:cb_args n:num_mem_objects L:mem_list p:args_mem_loc " \
      "n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueMarker, 'e', "h:command_queue O:event") \
    X(clEnqueueBarrier, 'e', "h:command_queue") \
    X(clEnqueueWaitForEvents, 'e', "h:command_queue n:num_events L:event_list") \
    X(clEnqueueMarkerWithWaitList, 'e', \
      "h:command_queue n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueBarrierWithWaitList, 'e', \
      "h:command_queue n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueSVMFree, 'e', \
      "h:command_queue n:num_svm_pointers p:svm_pointers p:pfn_free_func p:user_data " \
      "n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueSVMMemcpy, 'e', \
      "h:command_queue u:blocking_copy p:dst_ptr p:src_ptr z:size n:num_events_in_wait_list " \
      "L:event_wait_list O:event") \
    X(clEnqueueSVMMemFill, 'e', \
      "h:command_queue p:svm_ptr p:pattern z:pattern_size z:size n:num_events_in_wait_list " \
      "L:event_wait_list O:event") \
    X(clEnqueueSVMMigrateMem, 'e', \
      "h:command_queue n:num_svm_pointers p:svm_pointers p:sizes X:flags " \
      "n:num_events_in_wait_list L:event_wait_list O:event") \
    X(clEnqueueSVMMap, 'e', \
      "h:command_queue u:blocking_map X:flags p:svm_ptr z:size n:num_events_in_wait_list " \
      "L:event_wait_list O:event") \
    X(clEnqueueSVMUnmap, 'e', \
      "h:command_queue p:svm_ptr n:num_events_in_wait_list L:event_wait_list O:event")
/* clang-format on */
