local function refusal(job)
  if job.partition:find("^gpu_") then
    if job.gpus == 0 then
      return "a job on a GPU partition must ask for a GPU"
    end
    if job.nodes > 1 and job.gpus < 4 * job.nodes and not job.exclusive then
      return "a job on several GPU nodes must take all 4 GPUs of each"
    end
  end
end
