local function refusal(job)
  if job.partition ~= "" then
    return "do not name a partition: choose with --qos and --constraint"
  end
  if job.qos ~= "regular" and job.qos ~= "debug" then
    return "a job needs --qos=regular or --qos=debug"
  end
  if job.constraint ~= "cpu" and job.constraint ~= "gpu" then
    return "a job needs --constraint=cpu or --constraint=gpu"
  end
end
