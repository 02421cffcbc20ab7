# Gives lazuli::emulator, lazuli::patterns and lazuli::sim.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/lazuli-targets.cmake)
