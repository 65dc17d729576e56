local function refusal(job)
  if job.gpus > 0 then
    return "--gres and --gpus are not supported: a node's GPUs come with it"
  end
end
