#pragma once

#include "emulator/rest/call.hpp"

// The wire format of the calls on containers, and of the listings.
namespace lazuli::rest {

ListContainers parse_list_containers(Call& call);
void write_containers(Call& call, const Page<ContainerInfo>& page);

CreateContainer parse_create_container(Call& call);
void write_container_created(Call& call, const Revision& revision);

DeleteContainer parse_delete_container(Call& call);
SetContainerMetadata parse_set_container_metadata(Call& call);

GetContainerProperties parse_get_container(Call& call);
void write_container_metadata(Call& call, const ContainerInfo& container);
void write_container(Call& call, const ContainerInfo& container);

ListBlobs parse_list_blobs(Call& call);
void write_blobs(Call& call, const Page<ListedBlob>& page);

}  // namespace lazuli::rest
