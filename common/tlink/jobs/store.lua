-- Every change to a job, each one atomic. ARGV is the operation, the job's id and the arguments.
--
-- tlink:job:ID          hash: the job
-- tlink:job:ID:PART     hashes of chunks: input, output, results, failures
-- tlink:job:ID:steps    sorted set of the work left: chunk numbers, then "finish". A step's score
--                       is its number until it is claimed, and then the end of its lease.
-- tlink:jobs:created, :expiry    sorted sets of ids, by time
-- tlink:jobs:active     set of the ids of jobs that have not ended
-- tlink:jobs:keys       hash from request key to id
-- tlink:jobs:taken      hash from queue to when the newest message that a worker took was sent
-- tlink:jobs:bytes      the size of all chunks, against the quota

local FORMAT, UPLOAD_SECONDS = 1, 600

local call = redis.call
local clock = call('TIME')
local now = clock[1] + clock[2] / 1e6
local id = ARGV[2]
local job = 'tlink:job:' .. id
local steps = job .. ':steps'

local function get(field) return call('HGET', job, field) end
local function stamp(time) return string.format('%.6f', time) end
local function is_active() return call('SISMEMBER', 'tlink:jobs:active', id) == 1 end
local function claimable() return call('ZCOUNT', steps, '-inf', stamp(now)) end

local function put(part, field, chunk)
  if #chunk == 0 then return end
  call('HSET', job .. ':' .. part, field, chunk)
  call('HINCRBY', job, 'bytes:' .. part, #chunk)
  call('INCRBY', 'tlink:jobs:bytes', #chunk)
end

local function drop(...)
  for _, part in ipairs({...}) do
    call('DECRBY', 'tlink:jobs:bytes', get('bytes:' .. part) or 0)
    call('HDEL', job, 'bytes:' .. part)
    call('UNLINK', job .. ':' .. part)
  end
end

local function fits(chunk, quota)
  return (call('GET', 'tlink:jobs:bytes') or 0) + #chunk <= tonumber(quota)
end

local function release_key()
  local key = get('key')
  if key and call('HGET', 'tlink:jobs:keys', key) == id then call('HDEL', 'tlink:jobs:keys', key) end
end

local function close(state, error)
  local expires = stamp(now + get('keep'))
  call('HSET', job, 'state', state, 'error', error, 'expires', expires)
  call('ZADD', 'tlink:jobs:expiry', expires, id)
  call('SREM', 'tlink:jobs:active', id)
  call('DEL', steps, job .. ':attempts')
  if state == 'succeeded' then
    drop('input')
    if get('finish_queue') ~= '' then drop('output') end
  else
    drop('input', 'output', 'results')
    release_key()
  end
end

-- Asks the caller to send `count` messages, each of which makes a worker claim one step.
local function wake(count)
  call('HSET', job, 'sent', stamp(now))
  return {get('queue'), count, stamp(now)}
end

local function after_chunks()
  if get('finish_queue') == '' then return close('succeeded', '') end
  call('HSET', job, 'queue', get('finish_queue'))
  call('ZADD', steps, 0, 'finish')
  return wake(1)
end

local operations = {}

function operations.delete()
  drop('input', 'output', 'results', 'failures')
  release_key()
  call('ZREM', 'tlink:jobs:created', id)
  call('ZREM', 'tlink:jobs:expiry', id)
  call('SREM', 'tlink:jobs:active', id)
  call('DEL', job, steps, job .. ':attempts')
end

-- The job stays listed, with its summary.
function operations.free()
  if get('state') ~= 'succeeded' then return end
  drop('output', 'results', 'failures')
  release_key()
  call('HSET', job, 'freed', 1)
end

-- Until `start`, a job is only chunks, which expire if their sender goes quiet.
function operations.upload(number, chunk, quota)
  if number ~= '0' and call('EXISTS', job) == 0 then return 'expired' end
  if not fits(chunk, quota) then return 'full' end
  put('input', number, chunk)
  call('ZADD', 'tlink:jobs:expiry', stamp(now + UPLOAD_SECONDS), id)
end

function operations.start(key, chunks, to_process, max_jobs, width, ...)
  local earlier = key ~= '' and call('HGET', 'tlink:jobs:keys', key)
  if earlier then return {'earlier', earlier} end
  if call('HLEN', job .. ':input') ~= tonumber(chunks) then return {'expired'} end
  if call('SCARD', 'tlink:jobs:active') >= tonumber(max_jobs) then return {'busy'} end
  call('HSET', job, 'format', FORMAT, 'state', 'queued', 'created', stamp(now), 'chunks', chunks, ...)
  if key ~= '' then
    call('HSET', job, 'key', key)
    call('HSET', 'tlink:jobs:keys', key, id)
  end
  call('ZREM', 'tlink:jobs:expiry', id)
  call('ZADD', 'tlink:jobs:created', stamp(now), id)
  call('SADD', 'tlink:jobs:active', id)
  for number = 0, to_process - 1 do call('ZADD', steps, number, number) end
  if to_process == '0' then return {'started', after_chunks()} end
  return {'started', wake(math.min(to_process, width))}
end

function operations.claim(queue, sent, lease)
  local taken = tonumber(call('HGET', 'tlink:jobs:taken', queue) or 0)
  call('HSET', 'tlink:jobs:taken', queue, stamp(math.max(taken, math.min(sent, now))))
  local step = get('queue') == queue and call('ZRANGEBYSCORE', steps, '-inf', stamp(now), 'LIMIT', 0, 1)[1]
  if not step then return end
  call('ZADD', steps, stamp(now + lease), step)
  call('HSET', job, 'state', 'running')
  return {step, call('HINCRBY', job .. ':attempts', step, 1)}
end

-- False once the step is no longer wanted: the job has ended, or another worker finished it.
function operations.renew(step, lease, stage, fraction)
  if not call('ZSCORE', steps, step) then return false end
  call('ZADD', steps, stamp(now + lease), step)
  if stage ~= '' then call('HSET', job, 'stage', stage, 'fraction', fraction) end
  return true
end

-- Of two workers with one step, the first to get here counts and the other changes nothing.
function operations.complete(step, output, failures, done, failed, quota)
  if not call('ZSCORE', steps, step) then return end
  if not fits(output, quota) then return 'full' end
  call('ZREM', steps, step)
  local freed = call('HSTRLEN', job .. ':input', step)
  call('HDEL', job .. ':input', step)
  call('HINCRBY', job, 'bytes:input', -freed)
  call('DECRBY', 'tlink:jobs:bytes', freed)
  put('output', step, output)
  put('failures', step, failures)
  call('HINCRBY', job, 'done', done)
  call('HINCRBY', job, 'failed', failed)
  if call('EXISTS', steps) == 0 then return after_chunks() end
  if claimable() > 0 then return wake(1) end
end

function operations.emit(field, chunk, quota)
  if not is_active() then return end
  if not fits(chunk, quota) then return 'full' end
  if call('HEXISTS', job .. ':results', field) == 0 then put('results', field, chunk) end
end

function operations.finish(attempt, parts, summary, failures, failed)
  if not is_active() then return end
  put('failures', 'finish', failures)
  call('HINCRBY', job, 'failed', failed)
  call('HSET', job, 'attempt', attempt, 'parts', parts, 'summary', summary, 'done', get('total'),
    'stage', '', 'fraction', 1)
  close('succeeded', '')
end

function operations.stop(state, error)
  if is_active() then close(state, error) end
end

-- Queues are first in, first out. So if work waits while its queue is empty, or while workers take
-- newer messages than the job's last, then its messages were lost.
function operations.revive(width)
  local count = claimable()
  if count == 0 then return end
  local queue, sent = get('queue'), tonumber(get('sent'))
  local overtaken = tonumber(call('HGET', 'tlink:jobs:taken', queue) or 0) > sent + 1
  if now > sent + 2 and (overtaken or call('LLEN', queue) == 0) then
    return wake(math.min(count, width))
  end
end

return operations[ARGV[1]](unpack(ARGV, 3))
