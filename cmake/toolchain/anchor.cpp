// Empty, so that its object holds a device image and nothing else. Clang takes device code from a
// static archive only if some plain object of the link has an image for the same device.
