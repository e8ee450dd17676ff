random_id: {}
random_integer: {}
random_pet: {}
random_string: {}
random_password: {}
