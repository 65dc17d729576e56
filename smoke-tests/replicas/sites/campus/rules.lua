-- It has no rule beyond the limits of the partitions.
local function refusal() end
