// The stand-in's devices and their memory.
#pragma once

#include <cstddef>
#include <functional>

// Whether the bytes lie inside one live allocation.
bool isDeviceMemory(const void* address, size_t bytes);
bool isPinned(const void* address, size_t bytes);

// Does the device's work: only meanwhile can its memory be touched.
void asDevice(const std::function<void()>& work);
