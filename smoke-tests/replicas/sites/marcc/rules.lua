local function refusal(job)
  if job.partition == "scavenger" and job.qos ~= "scavenger" then
    return "the scavenger partition needs --qos=scavenger"
  end
  if job.partition == "express" and job.cores > 4 then
    return "the express partition allows 4 cores"
  end
end
