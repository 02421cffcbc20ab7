lazuli_executable(orders patterns/orders.cpp)
target_link_libraries(orders PRIVATE lazuli::patterns)

add_subdirectory(in_process)
lazuli_configure(orders_test)
