name: checkout
description: The queues and storage of the checkout service
runtime: nodejs
